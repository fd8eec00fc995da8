// How figures are worded. `units` is "metres" or "feet".

const FOOT = 0.3048;

export function lengthText(metres, units) {
  if (units === "metres") return `${metres.toFixed(2)} m`;
  const inches = Math.round((metres / FOOT) * 12);
  return `${Math.floor(inches / 12)}' ${inches % 12}"`;
}

export const areaText = (area, units) => (units === "metres" ? `${area.toFixed(1)} m²` : `${(area / FOOT ** 2).toFixed(0)} sq ft`);
