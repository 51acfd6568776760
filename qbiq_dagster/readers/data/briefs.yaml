# The words of a brief other than its rooms, in the plain form of readers/words.py.
style:
  open: [open, open plan, open office, open space]
  mixed: [mixed, hybrid, combi]
  cellular: [cellular, closed, enclosed, private, traditional]
density:
  dense: [dense, tight, high, compact]
  balanced: [balanced, medium, normal, standard, usual]
  spacious: [spacious, generous, low]
wish:
  window: [window, windows, "yes", "y", "true", x, "1", daylight, perimeter, exterior, outside, facade, required,
    preferred, ja, oui, si, fenster]
  inside: [inside, "no", "n", "false", "0", interior, internal, inboard, core, no window, nein, non, innen]
  any: [any, either, not required, not needed, not essential, nice to have, optional, none, no preference, n a, egal, ""]
answer:
  "yes": ["yes", "y", "true", x, "1", ja, oui, si]
  "no": ["no", "n", "false", "0", nein, non]
# What a wish may call the way in.
entrance: [entrance, entry, main entrance, front entrance, front door, main door, door, way in, lift, elevator,
  lift lobby, elevator lobby, main lift, passenger lift, eingang, entree]

# A remark that plainly states a wish.
remarks:
  window: '((must|should) (have|be) |needs? |requires? |with |w |all with )?((on|at|by|along|near) )?(a |an |the )?(external |exterior )?(windows?|daylight|natural light|perimeter|facade|exterior)( line| offices?| rooms?)?( (is )?(required|needed|essential|please))?'
  inside: '(internal|interior|inside|inboard|windowless|no windows?|without (a )?windows?|away from (the )?windows?)( rooms?| offices?)?'
# A note that asks for more. Each of these may follow the `lead`.
notes:
  lead: '((please|ideally|preferably|must|should|needs?|to|be|keep|kept|located?|placed?|sits?|seated|well|directly|right) )*'
  near: '(near( to)?|next to|close (to|by)|by|beside|adjacent( to)?|adjoining|alongside|off|outside|opposite|at|nahe|neben|pres de) (?P<name>.+)'
  apart: '((far )?away from|far from|apart from|separated? from|remote from|not (be )?(near( to)?|next to|close to|by|beside|adjacent to)|weg von|loin de) (?P<name>.+)'
  enclosed: '(fully )?(enclosed|closed off|walled off)( room| area| space| office)?|(in )?(a |an |their |its )?(own|separate|closed|lockable|secure) (room|suite)|(in )?a room of (their|its) own'
  visitors: '(client|customer|visitor|guest|external) facing|(used )?(for |by )?(clients?|visitors?|guests?|customers?)( use| meetings?| rooms?)?|front of house|external meetings?'
  no_visitors: '(staff|internal( use)?) only|no (clients|visitors|guests)|not (client facing|for (clients|visitors|guests))'
# Headings of a column that surely holds teams; what stands there for none; and groups whose rooms take visitors.
teams: [team, teams, department*, dept, division, business unit, abteilung]
shared: [shared, common, communal, all, everyone, general, company, company wide, all staff, all teams, shared spaces,
  shared areas, shared facilities, common areas, amenities, unassigned, other, allgemein, commun]
clients: [client, clients, visitor*, guest*, front of house]
sorts_of_space: [spaces, areas, rooms, settings, work only, individual]
# What a cell holds in place of a figure.
none: ["", n a, na, none, nil, "no", not required, not needed, not applicable, keine]
undecided: [tbc, tbd, tba, t b c, t b d, to be confirmed, to be decided, unknown, varies, as required, as needed]
numbers: [zero, one, two, three, four, five, six, seven, eight, nine, ten, eleven, twelve]
one: ["yes", "y", x, required]

# What a heading says of its column. The first role that matches wins; its values have the last word.
columns:
  reference: [ref, reference, code, id, room no, room number, room nr, space no, item no, item number, s no, sr no,
    sl no, s n, line, row, pos, lfd, raum nr, raumnummer, tag, index]
  other: [cost*, price*, budget, rate, rent, percent*, ratio, factor, floor only, level only, storey only, phase only,
    priority, per person, per seat, per head, height, circulation, gross, difference, change, variance, delta, date]
  note: [note*, comment*, remark*, bemerkung*, adjacenc*, location, position only, placement, preference, wish]
  team: [team, teams, department*, dept, division, group, business unit, abteilung, zone only, section only]
  wish: [window*, daylight, natural light, perimeter, fenster, fenetre]
  width: [width, w only, w m, w ft, breite, largeur, ancho]
  length: [length, depth, l only, d only, l m, l ft, d m, d ft, lange, tiefe, longueur, profondeur, largo]
  size: [area, size, dimension*, sf, nsf, usf, asf, nasf, rsf, nia, sq ft, sqft, sqm, sq m, m 2, ft 2, square, "*flache",
    grosse, qm, surface, superficie, taille, oppervlakte]
  people: [headcount, head count, hc, staff, employees, fte, mitarbeiter, effectif]
  seats: [seat*, capacity, people, persons, pax, occupan*, chairs, platze, sitzplatze, personen, places, plazas]
  count: [qty, quantity, count, anzahl, anz, menge, stuck, stk, quantite, qte, nombre de, cantidad, quantita, aantal,
    how many, amount, "no of", number of, no off, "no req*", "number req*", units only]
  numbers: [number, num, nombre only, "no", nr]  # counts, or the rows' own numbers
  unit: [unit only, uom, einheit]
  type: [type only, kind, category, typ only, art only]
  name: [name, room, rooms, space, spaces, type, item, raum, raume, raumtyp, raumart, bezeichnung, espace*, local, piece,
    espacio, sala, ruimte, function, use, program*, requirement*, accommodation, facility, element]
  description: [description, details]
totals: [total*, "*total", "*totals", sum, summe, gesamt*, zwischensumme, totale, totaal, extended]
each: [each, per room, per unit, per space, unit, je, pro raum]
# Which state of affairs a column, a section or a sheet describes.
existing: [existing, current, currently, today, present, old, previous, superseded, as is, bestand, ist, actuel]
proposed: [proposed, required, reqd, needed, requested, new, future, planned, target, soll, bedarf]
alternative: [option, scenario, alternative, variant*, version, revision, summary, level, floor, storey, phase]
# Lines of desks that count groups of them.
benches: [bench*, cluster*, bank*, island*, pod*, group*, block*, neighbo*]

# Rows that give a setting, by its key in a YAML brief. The `qualifiers` may come with any name.
settings:
  headcount: [headcount, head count, people, staff, employees, persons, fte, occupancy, team size, mitarbeiter, effectif]
  style: [style, work style, workstyle, layout style, stil]
  density: [density, dichte, densite]
  desk_size: [desk size, workstation size, desk dimensions]
  max_cost: [cost, budget, capex, kostenrahmen, presupuesto]
  max_weeks: [weeks, build time, duration, programme, timeline, bauzeit]
  currency: [currency, wahrung, devise]
  rentable: [rentable, rentable area, mietflache]
  load_factor: [load factor, add on factor]
  title: [title, project, project name, projekt]
qualifiers: [total, max, maximum, target, overall, project, fit, out, fitout, number, "no", of, in, planned, proposed,
  required, approx, construction, cap, limit, available, our]
drawing_settings:
  units: [drawing units]
  storey: [storey]
  level: [level, storeys above ground, storeys above the ground]
  layers: [layers]
  entrances: [entrance at]
  exits: [exits at, exit at]
  region: [region]
  keep_walls: [keep walls]

currencies:
  $: [dollar, dollars]
  USD: [us$, us dollars]
  EUR: [€, euro, euros]
  GBP: [£, pounds, sterling]
  CAD: [c$, ca$]
  AUD: [a$, au$]
  NZD: [nz$]
  SGD: [s$]
  HKD: [hk$]
  BRL: [r$]
  INR: [₹, rs, rupees]
  ILS: [₪, nis]
  JPY: [¥, yen]
  CNY: [rmb, yuan]
  KRW: [₩]
  PLN: [zł]
  CHF: []
  SEK: []
  NOK: []
  DKK: []
  CZK: []
  AED: []
  SAR: []
  ZAR: []
  MXN: []
  TWD: []
