// A view's model as triangles. Each corner is x, y and z about the model's centre, the x and y of the way that its face
// looks (none for a top), and red, green, blue and alpha.

export const STRIDE = 9;
const FLOOR_M = 0.3; // nothing lower casts a shadow

const channels = (colour) => colour.slice(1).padEnd(8, "f").match(/../g).map((pair) => parseInt(pair, 16) / 255);

function addPrism(corners, { colour, low, high, triangles, edges }, place) {
  const paint = channels(colour);
  for (let at = 0; at < triangles.length; at += 2) corners.push(...place(triangles, at), high, 0, 0, ...paint);
  for (let at = 0; at < edges.length; at += 4) {
    const [from, to] = [place(edges, at), place(edges, at + 2)];
    const length = Math.hypot(to[0] - from[0], to[1] - from[1]) || 1;
    const looks = [(to[1] - from[1]) / length, (from[0] - to[0]) / length];
    for (const [end, z] of [[from, low], [to, low], [to, high], [from, low], [to, high], [from, high]]) {
      corners.push(...end, z, ...looks, ...paint);
    }
  }
}

// In three parts, since shadows fall between the first two, and glass is drawn last.
export function meshOf({ bodies, centre }) {
  const parts = { floor: [], solid: [], glass: [] };
  for (const { prisms, places } of bodies) {
    for (let row = 0; row < places.length; row += 5) {
      const [x, y, angle, along, across] = places.slice(row, row + 5).map((value) => value / 1000);
      const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
      const place = (flat, at) => {
        const [u, v] = [(flat[at] * along) / 1000, (flat[at + 1] * across) / 1000];
        return [x + u * cos - v * sin - centre[0], y + u * sin + v * cos - centre[1]];
      };
      for (const prism of prisms) {
        const isGlass = prism.colour.length > 7 || (prism.high > FLOOR_M && prism.low === prism.high);
        addPrism(parts[isGlass ? "glass" : prism.high > FLOOR_M ? "solid" : "floor"], prism, place);
      }
    }
  }
  return Object.fromEntries(Object.entries(parts).map(([name, corners]) => [name, new Float32Array(corners)]));
}
