// What stands at a point of the floor.

function deskItem([number, x, y, width, depth, angle, team]) {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const ring = [[-1, -1], [1, -1], [1, 1], [-1, 1]]
    .map(([along, across]) => [(along * width) / 2, (across * depth) / 2])
    .map(([along, across]) => [x + along * cos - across * sin, y + along * sin + across * cos]);
  return { kind: "desk", id: `desk-${number}`, name: "Desk", team, ring };
}

// Open-plan desks come first, since they may stand in a team's room.
export const itemsOf = (view) => [...view.desks.map(deskItem), ...view.spaces];

function holds(ring, [x, y]) {
  const crossed = ring.filter(([fromX, fromY], index) => {
    const [toX, toY] = ring.at(index - 1);
    return fromY > y !== toY > y && x < fromX + ((y - fromY) * (toX - fromX)) / (toY - fromY);
  });
  return crossed.length % 2 === 1;
}

export const itemAt = (items, point) => items.find((item) => holds(item.ring, point)) ?? null;
