# Words in the names of layers and blocks, and in labels, in the plain form of readers/words.py.
# A word that ends in * matches any word that starts so, and one that starts with * any that ends so.
# Chinese, Japanese and Korean words match anywhere. The first role that matches wins, so the order matters:
# A-WALL-IDEN is a note, A-GLAZ-DOOR a door, and S-WALL structure.
roles:
  ignore: [anno*, dim, dims, dimension*, text*, txt, note*, iden, tag, tags, label*, symb*, grid*, axis, axes, axe, dote,
    title*, ttlb, tblk, border*, sheet*, frame only, legend*, north arrow, scale*, viewport*, vport*, nplt, revision*,
    topo*, contour only, contours, site, prop, property, road*, parking, tree, trees, landscap*, pads, roof*, ceiling*, clng,
    ovhd, overhead, above, demo, demolition, fndn, foundation*, footing*, beam*, joist*, lite, light, lights, lighting,
    hvac, duct, ducts, powr, sprinkler*, boma, area, areas, rm, flor patt, flor fnsh, elevation*, section*, hdln,
    bemassung*, mass, masse, achse*, raster, beschriftung*, planlayout, plankopf, planrahmen, dach*, aussenanlage*, abbruch,
    hohenkote*, unterzug*, cote*, cotation*, cartouche, cadre, echelle, eschelle, toiture, plafond, trame, cota, cotas,
    eje, ejes, cajetin, cubierta, quote, assi, cartiglio, stramien*, maatvoering, eixo*, оси, размер*, текст*, рамка,
    штамп, 轴线, 轴网, 标注, 图框, 文字, 尺寸, 通り芯, 寸法]
  core: [no entree, no entry, no access, restricted, core only, cores, shaft*, shft, riser*, "*schacht", "*schachte", kern,
    gaine*, noyau, nucleo, patinillo, cavedio, шахт*, 管井, 核心筒]
  entrance: [entrance*, entry, entree*, "*eingang", entrada*, acceso, ingresso, ingang, вход*, 入口]
  exit: [exit, exits, egress, sortie*, "*ausgang", salida*, uscita, uitgang, saida, выход*, 出口]
  void: [void*, atrium, atria, courtyard, open to below, flor opng, luftraum, deckenoffnung*, tremie*, vide, vacio, hueco,
    vuoto, 上空, 中庭, 吹抜]
  railing: [hral, handrail*, rail, rails, railing*, balustrade*, gelander, garde corps, barandilla*, 栏杆]
  door: [door*, dor, tur, ture, turen, tuer*, "*tur", porte, portes, puerta*, porta, portas, deur*, drzwi, двер*, 门, 門, ドア, 문]
  stair: [stair*, strs, escalator*, "*treppe", treppen*, escalier*, escalera*, escada*, scala, trap, trappen, schody,
    лестниц*, 楼梯, 樓梯, 階段, 계단]
  lift: [lift, lifts, elevator*, evtr, transport element, aufzug*, fahrstuhl, ascenseur*, ascensor*, elevador*, winda,
    лифт*, 电梯, 電梯, エレベータ]
  wc: [wc, wcs, toilet*, restroom*, washroom*, bathroom*, lavator*, lvtry, urinal*, water closet, san, sanr, sanit*, p fixt,
    pfix, tptn, plumbing fixture*, aseo*, bano, banos, inodoro*, bagno, bagni, сантех*, санузел, 卫生间, 洁具, 厕, 便所]
  furniture: [furn*, ffe, chair*, desk*, table*, sofa*, seat*, cabinet*, case, casework, millwork, eqpm, equip*, spcq,
    plant, plants, appliance*, kitchen*, "*mobel", moebel, moblierung, einrichtung, mobili*, meuble*, mueble*, arred*,
    meubel*, meubilair, meble, мебел*, 家具, 가구]
  column: [col, cols, colu, colum*, pillar*, pier, piers, "*stutze", "*stutzen", stuetze*, saule*, poteau*, colonne*, pilier*,
    pilar*, pilastr*, coluna*, kolom*, slup*, колонн*, 柱, 기둥]
  window: [win, wind, window*, glaz*, glass*, curtain*, curt, cwmg, mullion*, storefront, "*fenster", fassade*, facade*,
    verglasung, fenetre*, vitr*, mur rideau, ventana*, fachada, finestr*, janela*, raam, ramen, kozijn*, okna, окн*, витраж*,
    窗, 窓, 幕墙, 창]
  partition: [partition*, prtn, prht, drywall, gypsum, stud, i wall, wall int*, int wall*, interior wall*, internal wall*,
    trockenbau*, trennw*, leichtbau*, ausbau*wand*, cloison*, tabique*, tramezz*, divisori*, binnenwand*, перегород*, 隔墙, 隔断]
  structure: [s wall, wall core, core wall*, shear*, struct*, bearing, concr*, conc, rohbau*wand*, stb, "*beton", tragend*,
    brandwand, porteur*, voile*, hormigon, estructur*, struttur*, несущ*, 剪力墙]
  slab: [slab*, floor only, flor only, a flor only, flor otln, decke, decken, dalle*, plancher, forjado*, losa*, solaio, vloer*]
  wall: ["*wall", "*walls", masonry, brick*, "*wand", "*wande", waende, mauer*, mur, murs, muro*, muri, pared*, paret*, muur,
    muren, wanden, scian*, стен*, 墙, 牆, 壁, 벽]
  outline: [outline*, perimeter, envelope, footprint, boundary, gros, gross, shell, umriss, kontur, perimetr*, contorno]

# The element codes that ISO 13567 layer names carry after the agent, from CI/SfB table 1: A-21, A-210-M, A-22--E-.
elements: {"21": wall, "22": partition, "23": slab, "24": stair, "27": ignore, "28": column, "31": window, "32": door,
  "34": railing, "35": ignore, "66": lift, "72": furniture, "73": furniture, "74": wc, "82": furniture}

# AIA disciplines that hold nothing of the shell: civil, electrical, fire, landscape, mechanical, telecoms, survey.
other_trades: [c, e, f, l, m, t, v]

# What the text in a room says of it.
labels:
  ignore: [lobby, corridor, hall, vestibule, flur, vorraum, palier, see, to, note]
  stair: [stair*, treppe*, trh, escalier*, escalera*, escada*, scala, trappenhuis, trapphus, trapperom,
    porras*, schody, klatka schodowa, schodiste, merdiven, up only, dn only, down only, лестниц*, 楼梯, 樓梯, 階段, 계단]
  lift: [lift, lifts, elev, elevator*, aufzug*, ascenseur*, ascensor*, elevador*, лифт, 电梯]
  wc: [wc, wcs, toilet*, restroom*, rest room, rr, washroom*, bathroom*, lavator*, men, mens, women, womens, gents, ladies,
    shower*, damen, herren, sanitaire*, aseo*, bano, banos, bagno, bagni, санузел, 卫生间, 厕, 便所]
  core: [shaft*, riser*, mech, mechanical, elec, electrical, plant room, jan, janitor*, ahu, "*schacht", technik*, gaine*,
    local technique, 管井, 机房]
  void: [void, open to below, atrium, courtyard, luftraum, innenhof, vide, 上空]
# More of these, which are the types of space in indoor maps: OpenStreetMap's `room`, and IMDF's unit categories.
map_labels:
  stair: [steps]
  core: [core, cores, structure, escalator*, technical]
  void: [opentobelow]
  room: [room*, office*, meeting*, conference*, unit, space, area, walkway, hallway, kitchen*, pantry, reception, lounge,
    storage, store, workspace, open plan, buro*, bureau*]
entrance_labels: [entrance, entry, main entry, reception, "*eingang", entree, entrada, ingresso, 入口]

# Words that mark an area in a text as that of a whole floor.
floor_areas: [total, floor area, gross, nia, gia, gea, nla, gfa, rentable, lettable, usable, bgf, ngf, "*geschossflache",
  gesamt*, totale, sdp, bvo]

# Storeys that are not offices.
not_typical: [roof*, rf, parapet, attic, penthouse, plant, foundation*, footing*, fdn, basement*, parking, garage, site, datum,
  ceiling, dach*, attika, keller*, fundament*, ug, toit*, comble*, sous sol, fondation*, cubierta, azotea, sotano, tetto,
  copertura, dak*, kelder, fundering, katto, vesikatto, tak, кровля, крыша, 屋顶, 屋面, 屋上]

# Words that mark text as the title of a plan.
titles: [floor, level, storey, story, plan, mezzanine, "*geschoss", og, eg, ebene, grundriss, etage, niveau, rdc, planta, piso,
  piano, verdieping, этаж, 平面图, 平面圖, 平面図]
