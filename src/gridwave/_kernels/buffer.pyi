# Its functions are for other kernels: see buffer.pxd.
