"""Draws random mazes as pictures, square or round, and knows their answers."""

import math
import random
from itertools import pairwise

from PIL import Image, ImageDraw

FINE = 4  # drawn so much larger and scaled down, which blends the edges
REDS, BLUES = ["red", (237, 28, 36), (220, 20, 20)], ["blue", (30, 60, 230)]


class Maze:
    """A room is (row, column); in a round maze that is (ring, sector), and the middle is solid."""

    def __init__(self, seed, is_round, has_markers):
        self.random = chance = random.Random(seed)
        self.is_round, self.has_markers = is_round, has_markers
        self.rows, self.cols = (chance.randint(3, 5), 18) if is_round else (chance.randint(4, 9), chance.randint(4, 9))
        self.wall = chance.choice([2, 3, 5, 8])
        self.pitch = self.wall + chance.choice([12, 15.5, 22])
        self.margin = chance.choice([0, 3, 17, 40]) + self.wall / 2
        self.quality = chance.choice([None, 95, 75, 50])
        self.rooms = [(row, col) for row in range(self.rows) for col in range(self.cols)]
        self.parents = {}
        edge = [room for room in self.rooms if room[0] == self.rows - 1 or (room[0] == 0 and not is_round)]
        self.start, self.goal = chance.sample(self.rooms if has_markers else edge, 2)
        while not has_markers and self.goal in self.neighbours(self.start):  # or the two gaps would be one
            self.goal = chance.choice([room for room in edge if room != self.start])
        self.carve()

    def neighbours(self, room):
        around = [(room[0] + down, room[1] + right) for down, right in ((0, 1), (1, 0), (0, -1), (-1, 0))]
        around = [(row, col % self.cols if self.is_round else col) for row, col in around]
        return [other for other in around if other in self.rooms]

    def carve(self):
        self.parents, stack = {self.goal: None}, [self.goal]
        while stack:
            if fresh := [room for room in self.neighbours(stack[-1]) if room not in self.parents]:
                room = self.random.choice(fresh)
                self.parents[room] = stack[-1]
                stack.append(room)
            else:
                stack.pop()

    def answer(self):
        rooms = [self.start]
        while rooms[-1] != self.goal:
            rooms.append(self.parents[rooms[-1]])
        return rooms

    def point(self, row, col):
        """As x and y."""
        if not self.is_round:
            return self.margin + col * self.pitch, self.margin + row * self.pitch
        middle, angle = self.margin + (self.rows + 3) * self.pitch, math.tau * col / self.cols
        return middle + (row + 3) * self.pitch * math.cos(angle), middle + (row + 3) * self.pitch * math.sin(angle)

    def cell(self, room):
        x, y = self.point(room[0] + 0.5, room[1] + 0.5)
        return f"{int(y)},{int(x)}"

    def rooms_on(self, cells):
        """The rooms that a route goes through, without those that it only grazes and comes back from."""
        rooms = []
        for y, x in cells:
            row, col = (y + 0.5 - self.margin) / self.pitch, (x + 0.5 - self.margin) / self.pitch
            if self.is_round:
                y, x = row - self.rows - 3, col - self.rows - 3
                row, col = math.hypot(x, y) - 3, math.atan2(y, x) / math.tau % 1 * self.cols
            if (room := (math.floor(row), math.floor(col))) in self.rooms:
                rooms = rooms[: rooms.index(room)] if room in rooms else rooms
                rooms.append(room)
        return rooms

    def lines(self):
        doors = {frozenset(pair) for pair in self.parents.items()}
        for row, col in [] if self.has_markers else [self.start, self.goal]:
            doors.add(frozenset([(row, col), (row + 1 if row else -1, col)]))
        for row in range(self.rows + 1):
            for col in range(self.cols + (not self.is_round)):
                if col < self.cols and frozenset([(row - 1, col), (row, col)]) not in doors:
                    yield [self.point(row, col + step / 6) for step in range(7)]
                left = (col - 1) % self.cols if self.is_round else col - 1
                if row < self.rows and frozenset([(row, left), (row, col)]) not in doors:
                    yield [self.point(row, col), self.point(row + 1, col)]

    def save(self, folder):
        spans = [2 * self.rows + 6] * 2 if self.is_round else [self.cols, self.rows]
        size = [round(2 * self.margin + span * self.pitch) for span in spans]
        image = Image.new("RGB", [side * FINE for side in size], "white")
        pen = ImageDraw.Draw(image)

        def disc(point, radius, colour):
            pen.circle([FINE * part for part in point], FINE * radius, colour)

        for line in self.lines():
            for ends in pairwise(line):
                pen.line([(FINE * x, FINE * y) for x, y in ends], "black", FINE * self.wall)
            for point in line:
                disc(point, self.wall / 2, "black")
        for (row, col), colours in [(self.start, REDS), (self.goal, BLUES)] if self.has_markers else []:
            radius = (self.pitch - self.wall) * self.random.choice([0.3, 0.4, 0.5])
            disc(self.point(row + 0.5, col + 0.5), radius, self.random.choice(colours))
        path = folder / ("maze.jpg" if self.quality else "maze.png")
        image.resize(size, Image.Resampling.LANCZOS).save(path, quality=self.quality or 100)
        return path
