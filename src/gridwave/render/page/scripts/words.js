// Numbers, as a page writes them.

export const grouped = (count) => count.toLocaleString("en");
export const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
export const withUnit = (text, unit) => (unit ? `${text} ${unit}` : `${text}`);

// In so many digits, but never rounded to tens.
export const brief = (value, digits) => (Math.abs(value) >= 10 ** (digits - 1) ? Math.round(value) : Number(value.toPrecision(digits)));
