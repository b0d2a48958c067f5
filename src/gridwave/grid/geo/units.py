"""Units of length, as files spell them."""

_UNITS = {  # by symbol: its size in metres, and its other names
    "pm": (1e-12, "picometer"),
    "Å": (1e-10, "angstrom ångström"),
    "nm": (1e-9, "nanometer"),
    "µm": (1e-6, "um μm \\u00b5m micron micrometer"),  # ImageJ writes the escape as it stands
    "mm": (1e-3, "millimeter"),
    "cm": (1e-2, "centimeter"),
    "dm": (0.1, "decimeter"),
    "m": (1.0, "meter"),
    "km": (1e3, "kilometer"),
    "in": (0.0254, "inch inches"),
    "ft": (0.3048, "foot feet international_foot international_feet international_ft intl_ft intl_foot intl_feet"),
    "US ft": (
        1200 / 3937,
        "us_ft ftus ft_us foot_us feet_us us_foot us_feet us_survey_ft us_survey_foot us_survey_feet",
    ),
    "yd": (0.9144, "yard"),
    "fathom": (1.8288, ""),
    "mi": (1609.344, "mile"),
    "nmi": (1852.0, "nautical_mile"),
}
_SYMBOLS = {name: symbol for symbol, (_, names) in _UNITS.items() for name in (symbol.lower(), *names.split())}


def length_symbol(unit: object) -> str:
    """The usual symbol, such as "µm" for "microns"; or "" for what is no known unit of length."""
    name = str(unit).strip().lower().replace("metre", "meter").replace(" ", "_").replace("-", "_")
    return _SYMBOLS.get(name) or (_SYMBOLS.get(name.removesuffix("s"), "") if len(name) > 4 else "")  # "ms" is a time


def metres_in(unit: object) -> float | None:
    """The size of a unit of length, or None for any other."""
    symbol = length_symbol(unit)
    return _UNITS[symbol][0] if symbol else None
