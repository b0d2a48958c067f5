"""`gridwave play`: a page to draw maps on, and the server that answers it from the library."""
