"""Maps as text: characters, tables, mazes drawn with lines, and Moving AI files."""
