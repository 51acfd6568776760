// The little geometry that pointing needs. A point is [x, y].

export const apart = ([x0, y0], [x1, y1]) => Math.hypot(x1 - x0, y1 - y0);

export const corners = ([[x0, y0], [x1, y1]]) => [[x0, y0], [x1, y0], [x1, y1], [x0, y1]];

// An area is two opposite corners, or the corners of a polygon.
export const ringOf = (area) => (area.length === 2 ? corners(area) : area);

export function boundsOf(points) {
  const bounds = [Infinity, Infinity, -Infinity, -Infinity];
  for (const point of points) {
    for (const axis of [0, 1]) [bounds[axis], bounds[axis + 2]] = [Math.min(bounds[axis], point[axis]), Math.max(bounds[axis + 2], point[axis])];
  }
  return bounds;
}

export function middleOf(points) {
  const [west, south, east, north] = boundsOf(points);
  return [(west + east) / 2, (south + north) / 2];
}

// From x, y, x, y and so on.
export const pointsOf = (flat) => Array.from({ length: flat.length / 2 }, (_, at) => flat.slice(2 * at, 2 * at + 2));

export function nearest(points, to, within) {
  let found = null;
  for (const point of points) {
    if (Math.abs(point[0] - to[0]) < within && apart(point, to) < within) [found, within] = [point, apart(point, to)];
  }
  return found;
}
