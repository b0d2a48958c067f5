start_up = memory = limits = cluster = print
