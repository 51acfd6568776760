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
  any: [any, either, optional, none, no preference, n a, egal, ""]

# The headings of a table's columns. Of several columns that match, the one that matches the earliest word is used.
columns:
  total: [total*, subtotal, sum, gesamt*, summe, extended]
  note: [note*, comment*, remark*, bemerkung*, adjacenc*, department, dept, ref, code, id, room no, room number]
  wish: [window*, daylight, natural light, location, position, placement, preference, wish, perimeter, fenster, fenetre]
  seats: [seat*, capacity, people, persons, pax, occupan*, chairs, headcount, platze, sitzplatze, personen, places, plazas]
  width: [width, w only, w m, w ft, breite, largeur, ancho]
  length: [length, depth, l only, d only, l m, l ft, d m, d ft, lange, tiefe, longueur, profondeur, largo]
  count: [qty, quantity, count, anzahl, menge, quantite, qte, nombre de, cantidad, quantita, aantal, how many, amount, number,
    num, nombre only, "no", nr, units only]
  type: [type only, kind, category, typ, art only]
  name: [room type, space type, room name, space name, area name, name, room only, rooms only, space only, spaces only,
    item, raum only, raume, raumtyp, raumart, bezeichnung, espace*, local, piece, espacio, sala, ruimte, function, use,
    description, program*, requirement*]
  size: [area, size, dimension*, sf, nsf, usf, sq ft, sqft, sqm, sq m, m 2, ft 2, square, flache, grosse, qm, surface,
    superficie, taille, oppervlakte]
  unit: [unit only, uom, einheit]
totals: [total*, "*total", sum, summe, gesamt*, zwischensumme, totale, totaal]
# Rows of an area schedule that are not rooms.
allowances: [circulation, corridor*, grossing, loss factor, contingency, verkehrsflache]
# The heading over the values of settings.
value_headings: [value only, wert only, valeur only, valor only]
# Rows that give a setting, and its key in a YAML brief.
settings:
  headcount: [headcount, head count, total headcount, people, staff, employees, number of people, mitarbeiter, effectif]
  style: [style, work style, workstyle, layout style, stil]
  density: [density, dichte, densite]
  desk_size: [desk size, workstation size]
  max_cost: [max cost, maximum cost, budget]
  max_weeks: [max weeks, maximum weeks]
drawing_settings:
  units: [drawing units]
  storey: [storey]
  layers: [layers]
  entrances: [entrance at]
  exits: [exits at, exit at]
  region: [region]
  keep_walls: [keep walls]
