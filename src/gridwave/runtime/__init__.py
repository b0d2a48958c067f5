"""What every long job needs: the memory check, slices, progress and threads."""
