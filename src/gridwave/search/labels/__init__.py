"""Connected regions. Searches use them to refuse a goal, and the regions package presents them."""
