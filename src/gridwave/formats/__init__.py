load=parse=save=None
