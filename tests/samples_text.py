"""Mazes drawn with lines: random ones in each style, with answers from a search of their own."""

from collections import deque

FUZZED = {
    "posts.txt": ("Maze\n+  +--+\n|S >G |\n+  +-v+\n|##   |\n+--+--+\n", {}),
    "mouse.txt": ("o---o---o\n| S | G |\no   o   o\n|       |\no---o---o\n", {}),
    "boxes.txt": ("┌───┬───┐\n│S  │  G│\n├─╴ ╵ ╶─┤\n│       │\n└───────┘\n", {}),
    "compact.txt": ("┌─┬─┐\n│ ╵ │\n└───┘\n", {}),
    "floors.txt": (" _ _ _\n|S|_  |\n|_ _ _|\n", {}),
    "framed.txt": ("+---+\n|S#G|\n+---+\n", {}),
}

# By arms: up 1, down 2, left 4 and right 8. Double lines have no half glyphs.
BOXES = {
    "light": " ╵╷│╴┘┐┤╶└┌├─┴┬┼",
    "heavy": " ╹╻┃╸┛┓┫╺┗┏┣━┻┳╋",
    "rounded": " ╵╷│╴╯╮┤╶╰╭├─┴┬┼",
    "double": " ║║║═╝╗╣═╚╔╠═╩╦╬",
}


class Maze:
    """`doors` holds each pair of cells with no wall between them. A cell may lie outside."""

    def __init__(self, rng, rows, cols, loops=0):
        self.rows, self.cols, self.doors, self.letters = rows, cols, set(), {}
        self.cells = [(row, col) for row in range(rows) for col in range(cols)]
        pairs = [(a, b) for a in self.cells for b in ((a[0] + 1, a[1]), (a[0], a[1] + 1)) if b in self.cells]
        rng.shuffle(pairs)
        for a, b in pairs:
            if b not in self.distances(a) or rng.random() < loops:
                self.doors.add((a, b))

    def distances(self, start):
        found, frontier = {start: 0}, deque([start])
        while frontier:
            row, col = here = frontier.popleft()
            for there in ((row + 1, col), (row - 1, col), (row, col + 1), (row, col - 1)):
                if tuple(sorted([here, there])) in self.doors and there not in found and there in self.cells:
                    found[there] = found[here] + 1
                    frontier.append(there)
        return found

    def above(self, row, col):
        return 0 <= col < self.cols and ((row - 1, col), (row, col)) not in self.doors

    def beside(self, row, col):
        return 0 <= row < self.rows and ((row, col - 1), (row, col)) not in self.doors

    def arms(self, row, col):
        return (
            self.beside(row - 1, col)
            + 2 * self.beside(row, col)
            + 4 * self.above(row, col - 1)
            + 8 * self.above(row, col)
        )

    def with_posts(self, posts, dash, bar, width, height):
        lines = []
        for row in range(self.rows + 1):
            tops = [(dash if self.above(row, col) else " ") * width for col in range(self.cols + 1)]
            lines.append("".join(posts[self.arms(row, col)] + top for col, top in enumerate(tops)))
            for level in range(height * (row < self.rows)):
                texts = [self.letters.get((row, col), "") * (level == 0) for col in range(self.cols + 1)]
                sides = [bar if self.beside(row, col) else " " for col in range(self.cols + 1)]
                lines.append("".join(side + text.center(width) for side, text in zip(sides, texts, strict=True)))
        return "\n".join(line.rstrip() for line in lines) + "\n"

    def with_underscores(self, width, joint):
        lines = []
        for row in range(-1, self.rows):
            line = ""
            for col in range(self.cols + 1):
                is_joined = self.above(row + 1, col - 1) and self.above(row + 1, col)
                line += "|" if self.beside(row, col) else joint if is_joined else " "
                line += ("_" if self.above(row + 1, col) else " ") * width
            lines.append(line.rstrip())
        return "\n".join(lines) + "\n"
