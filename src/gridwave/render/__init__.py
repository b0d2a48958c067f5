Picture=draw=None
