# What people call each line of a brief, in the plain form of readers/words.py. Plurals in -s are understood.
# Of several names in one label, the longest wins, and then the last: an "office kitchen" is a kitchen.
desks: [desk, desking, workstation, work station, workplace, workspace, work space, workpoint, open plan, open office,
  open plan office, open space, open seating, bench, benching, cubicle, cube, hot desk, hotdesk, hoteling, touchdown,
  ws, arbeitsplatz, arbeitsplatze, schreibtisch, grossraum, grossraumburo, poste de travail, postes de travail, poste,
  puesto, postazione, postazioni, werkplek, werkplekken]
phone_booth: [phone booth, phonebooth, booth, phone, telephone, phone box, phone pod, call room, call box, pod,
  zoom room, telefonbox, telefonboxen, telefonzelle, cabine, cabina, belcel]
focus: [focus, focus booth, focus pod, quiet, concentration, think tank, study, fokusraum, fokusraume, ruckzugsraum]
office: [office, private office, manager, manager office, cellular office, enclosed office, single office, cabin,
  buro, buero, einzelburo, bureau, bureaux, despacho, oficina, ufficio, uffici, kantoor]
executive: [executive, executive office, exec, exec office, ceo, ceo office, cfo, cfo office, director,
  director office, partner, partner office, corner office, large office, vp office, geschaftsfuhrung, chefburo,
  bureau de direction]
huddle: [huddle, small meeting, meeting small, meeting room small, small conference, small conf, interview,
  meeting pod, meeting booth, team room, breakout room]
meeting: [meeting, mtg, vc room, war room, medium meeting, medium conference, medium conf, project room, besprechung, besprechungsraum,
  besprechungsraume, reunion, reuniones, riunioni, vergaderruimte]
conference: [conference, conf, large meeting, meeting large, meeting room large, konferenz, konferenzraum,
  konferenzraume]
boardroom: [boardroom, board, board room, executive boardroom, executive conference, conseil, vorstandsraum]
training: [training, classroom, seminar, workshop, multipurpose, multi purpose, schulung, schulungsraum, formation]
wellness: [wellness, wellbeing, parent, mother, lactation, nursing, prayer, first aid, meditation, multi faith, ruheraum]
it: [it, it room, av room, server closet, data closet, comms closet, it closet, server, comms, idf, mdf, data, lan, network, telecom, serverraum, serveur]
storage: [storage, store, storeroom, archive, filing, file room, supply, supplies, coat, closet, locker room, locker area, cloakroom, cloak,
  stationery, lager,
  archiv, stockage, almacen, archivo]
print: [print, printer room, printer area, printer point, printer station, printing, copy, copier room,
  copier area, photocopy, mail, mailroom, post room, kopierraum, reprographie]
reception: [reception, reception desk, front desk, lobby, waiting, welcome, empfang, accueil, recepcion, receptie]
pantry: [pantry, break area, servery, pantries, kitchen, kitchenette, break room, breakroom, cafe, cafeteria, canteen, coffee, tea point,
  teapoint, lunch, lunchroom, dining, kuche, teekuche, cuisine, tisanerie, cocina, cucina, keuken]
lounge: [lounge, breakout, break out, soft seating, collaboration, collab, informal meeting, open meeting, social,
  library, detente]
# Lines that are named as not used: things that stand in a room, parts of the building, and allowances of area.
furniture: [locker, printer, copier, photocopier, mfd, mfp, plotter, shredder, chair, sofa, table, cabinet, pedestal,
  whiteboard, screen, monitor, tv, planter, bin, fridge, coffee machine, vending machine, water cooler, shelving, rack,
  visitor seat, drucker, schliessfach, schliessfacher, casier, imprimante]
building: [wc, w c, toilet, restroom, rest room, washroom, bathroom, lavatory, lavatories, shower, stair, staircase,
  stairwell, lift, elevator, lift lobby, elevator lobby, riser, plant, plant room, electrical, mechanical, janitor,
  janitor closet, cleaner, cleaner store, cleaner s store, parking, parking space, bike, bike store, cycle store,
  terrace, balcony, toilette, toiletten, sanitaire, aseo]
allowance: [circulation, corridor, grossing, gross up, loss factor, load factor, add on factor, contingency,
  net area, gross area, usable area, rentable area, floor area, nia, gia, usf, rsf, verkehrsflache, flur]
