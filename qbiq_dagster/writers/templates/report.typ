#let data = json("data.json")
#let ink = rgb("#22282e")
#let soft = rgb("#5b646c")
#let rule = rgb("#dcdfe1")
#let accent = rgb("#1f5a7a")
#let tones = (good: rgb("#256b46"), doubt: rgb("#8a5a00"), bad: rgb("#a8321f"), best: accent)
#let several = data.plans.len() > 1

#set document(title: data.name + ": test fit", date: none)
#set text(font: ("FiraGO", "Noto Sans CJK JP"), size: 9pt, fill: ink, number-width: "tabular")
#set par(leading: 0.55em, spacing: 0.9em)
#show heading.where(level: 1): set text(size: 22pt)
#show heading.where(level: 2): set text(size: 11pt)
#show heading: set block(above: 1.7em, below: 0.7em)

#let small(body) = text(size: 0.87em, fill: soft, body)
#let page-number = context [#counter(page).display() of #counter(page).final().first()]
#let picture(plan, suffix: ".svg", ..size) = image(str(plan.number) + suffix, ..size)

// Shrinks its body, if it must, so that long names and long briefs never spill off a sheet.
#let fitted(body, height: 100%) = block(width: 100%, height: height, layout(room => {
  let body = block(width: room.width, body)
  scale(calc.min(1, room.height / measure(body).height) * 100%, origin: top + left, reflow: true, body)
}))

#let badges(plan) = plan.badges.map(((words, tone)) => box(
  fill: tones.at(tone).lighten(88%),
  inset: (x: 0.6em, y: 0.4em),
  radius: 2pt,
  text(size: 0.87em, fill: tones.at(tone), words),
)).join(h(0.4em))

#let cell((words, tone), role) = {
  let lines = words.split("\n")
  let colour = tones.at(tone, default: ink)
  if lines.len() > 1 [#lines.first() \ #text(size: 0.87em, fill: colour, lines.last())] else {
    text(fill: colour, weight: if tone == "best" or role == "total" { "bold" } else { "regular" }, words)
  }
}

#let gridded(it, columns, pad, figures: right, head: true) = table(
  columns: columns,
  align: (x, _) => if x == 0 { left } else { figures },
  inset: (x, _) => (left: if x == 0 { 0pt } else { 13pt }, right: 0pt, y: pad),
  stroke: (_, y) => (bottom: if y == 0 { 0.6pt + ink } else { 0.4pt + rule }),
  ..if head { (table.header(..it.head.map(small)),) },
  ..it.rows.map(((cells, role)) => if role == "group" {
    table.cell(colspan: it.head.len(), inset: (top: 2.4 * pad), stroke: (bottom: 0.6pt + ink), strong(cells.at(0).at(0)))
  } else {
    if role == "total" { (table.hline(stroke: 0.6pt + ink),) }
    cells.map(each => cell(each, role))
  }).flatten(),
)

#let subhead(title) = heading(level: 2, outlined: false, title)

#let tabled(it, pad) = {
  subhead(it.title)
  gridded(it, (1fr, ..(auto,) * (it.head.len() - 1)), pad)
  if it.note != "" { small(it.note) }
}

#let headlines(plan) = grid(
  columns: (1fr,) * 3,
  row-gutter: 1.3em,
  ..plan.headlines.pairs().map(((name, figure)) => [#small(name) \ #text(size: 1.45em, weight: "bold", figure.split(" (").first()) #if " (" in figure { text(size: 0.87em, fill: tones.doubt, "(" + figure.split(" (").last()) }]),
)

#let programme(plan) = grid(
  columns: (auto, 1fr, auto),
  column-gutter: 0.9em,
  row-gutter: 0.75em,
  align: (horizon, horizon, horizon + right),
  ..plan.programme.map(((name, weeks, start, length)) => (
    name,
    box(width: 100%, height: 0.7em, fill: rule.lighten(55%), place(
      left, dx: start * 100%, rect(width: length * 100%, height: 100%, fill: accent.lighten(25%)),
    )),
    weeks,
  )).flatten(),
)

#let swatch(look) = box(width: 6mm, height: 3mm, align(horizon, if look.fill == none {
  line(length: 100%, stroke: (paint: rgb(look.stroke), thickness: 1.2pt, dash: "dashed"))
} else if look.layer == "A-ANNO-SYMB" {
  polygon(fill: rgb(look.fill), (1.3mm, 0mm), (4.7mm, 0mm), (3mm, 3mm))
} else {
  let edge = if look.stroke == none { soft.lighten(50%) } else { rgb(look.stroke) }
  rect(width: 100%, height: if look.weight_mm > 0.1 { 45% } else { 100% }, fill: rgb(look.fill), stroke: 0.4pt + edge)
}))

#let masthead(title) = {
  grid(columns: (1fr, auto), align: bottom, column-gutter: 8mm,
    stack(spacing: 3mm, small(upper[Test fit]), text(size: 22pt, weight: "bold", data.name)),
    align(right, stack(spacing: 2mm, heading(text(size: 13pt, title)), text(fill: soft, data.about))),
  )
  line(length: 100%, stroke: 1pt + ink)
}

#set page(
  width: data.page.at(0) * 1mm,
  height: data.page.at(1) * 1mm,
  margin: (x: 14mm, top: 14mm, bottom: 16mm),
  footer: small[#data.name #h(1fr) #page-number],
)

#let notices = for note in data.notes { block(fill: rgb("#fdf3dc"), inset: 6pt, width: 100%, spacing: 4pt, note) }

#let comparison = {
  let columns = (52mm, ..(1fr,) * data.plans.len())
  grid(
    rows: (auto, 1fr, auto, auto),
    row-gutter: 3.5mm,
    masthead[Alternatives compared] + notices,
    grid(
      columns: columns,
      rows: 100%,
      inset: (x, _) => (left: if x > 0 { 13pt } else { 0pt }),
      align(bottom, small[Each plan follows on its own sheet, to scale. The red line is its longest walk to an exit. The best figure in each row is in bold. #data.cost.note]),
      ..data.plans.map(plan => picture(plan, suffix: data.small_suffix, width: 100%, height: 100%, fit: "contain")),
    ),
    grid(
      columns: columns,
      inset: (left: 13pt),
      align: center,
      [],
      ..data.plans.map(plan => pad(x: 4mm)[#text(size: 14pt, weight: "bold")[Alternative #plan.number] #parbreak() #plan.trade]),
    ),
    text(size: 8.5pt, gridded(data.figures, columns, 2.9pt, figures: center, head: false)),
  )
}

#let panel(plan) = grid(
  rows: (1fr, auto),
  row-gutter: 3mm,
  fitted[
    #set text(size: 9pt)
    #text(size: 12pt, fill: soft, data.name)
    #block(above: 1.1em, below: 1.2em, heading[Alternative #plan.number])
    #text(size: 9.5pt, plan.trade)

    #badges(plan)
    #v(0.5em)
    #headlines(plan)
    #v(0.3em)
    #small(plan.cost)
    #tabled(plan.escape, 4pt)
    #subhead[Build time: #plan.weeks]
    #programme(plan)
    #subhead[Legend]
    #grid(
      columns: (auto, 1fr, auto, 1fr),
      gutter: 0.6em,
      align: horizon,
      ..plan.legend.map(look => (swatch(look), look.key)).flatten(),
    )
    #small(plan.tags)
  ],
  block(width: 100%, stroke: (top: 1pt + ink), inset: (top: 2.5mm))[*Scale #data.scale* #h(1fr) #small(page-number)],
)

#let sheet(plan) = {
  let (width, height, growth, margin, gutter) = data.sheet
  page(width: width * 1mm, height: height * 1mm, margin: growth * margin * 1mm, footer: none, grid(
    columns: (1fr, growth * data.sheet.panel * 1mm),
    rows: 100%,
    column-gutter: growth * gutter * 1mm,
    align(center + horizon, picture(plan, width: data.plan_width * 1mm)),
    scale(growth * 100%, origin: top + left, reflow: true, block(
      width: data.sheet.panel * 1mm, height: (height / growth - 2 * margin) * 1mm, panel(plan),
    )),
  ))
}

#if several { comparison }
#for plan in data.plans { sheet(plan) }

#masthead[The basis of the figures]
#if not several { notices }
#v(3mm)
#set text(size: if several { 10.5pt } else { 9.5pt })
#show heading.where(level: 2): set text(size: 13pt)
#grid(
  columns: if several { (1.05fr, 1.3fr, 0.9fr) } else { (1.1fr, 0.9fr, 1.2fr, 0.9fr) },
  column-gutter: 12mm,
  ..if not several { (tabled(data.figures, 5.5pt),) },
  tabled(data.brief, if several { 7.5pt } else { 5.5pt }),
  tabled(data.cost, if several { 7.5pt } else { 5.5pt }),
  {
    subhead[What the figures mean]
    for (name, meaning) in data.glossary [*#name.* #meaning #parbreak()]
  },
)

#pagebreak()
#masthead[What was understood]
#v(3mm)
#grid(
  columns: (1.2fr, 1fr),
  column-gutter: 12mm,
  {
    subhead(data.understood.title)
    gridded(data.understood, (auto, auto, 1fr, auto).slice(0, data.understood.head.len()), 5.5pt, figures: left)
  },
  {
    if data.unused.len() > 0 {
      subhead[Not used]
      list(..data.unused, spacing: 1.1em)
    }
    subhead[Assumptions]
    list(..data.assumptions, spacing: 1.1em)
  },
)
