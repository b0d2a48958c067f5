"""Travel in time: one traveller among others, and whole fleets. Every move, link or wait takes one tick."""
