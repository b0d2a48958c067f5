"""Maps from files, and results to them. Each reader and writer loads on first use."""
