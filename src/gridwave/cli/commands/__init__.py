"""A file for each command. It reads its options, calls the library, and prints."""
