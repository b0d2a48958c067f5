# Its functions are for other kernels: see pages.pxd.
