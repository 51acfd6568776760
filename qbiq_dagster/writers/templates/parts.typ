// What any of our PDFs is made of. Start with `#show: letterheaded`. Tables, cells and keys are those of tables.py and
// legend.py.

#let data = json("data.json")
#let head = data.head
#let ink = rgb("#22282e")
#let soft = rgb("#5b646c")
#let rule = rgb("#dcdfe1")
#let wash = rgb("#f6f5f1")
#let brand = rgb(head.colour)
#let accent = rgb(head.accent)
#let tones = (good: rgb("#256b46"), doubt: rgb("#8a5a00"), bad: rgb("#a8321f"), best: ink)

#let small(body) = text(size: 0.87em, fill: soft, body)
#let eyebrow(body, fill: soft) = text(size: 0.87em, fill: fill, tracking: 0.12em, weight: "bold", upper(body))
#let subhead(title) = heading(level: 2, outlined: false, title)
#let page-number = context [#counter(page).display() of #counter(page).final().first()]
#let joined(..parts) = parts.pos().filter(part => part != "").join(" · ")

// The logo, or else the firm's name.
#let mark(width, height) = if head.logo != none {
  context {
    let natural = measure(image(head.logo, height: height))
    image(head.logo, height: height * calc.min(1, width / natural.width))
  }
} else if head.firm != "" { text(size: 1.3em, weight: "bold", fill: accent, head.firm) }

// Shrinks its body, if it must, so that long names and long briefs never spill off a sheet.
#let fitted(body, height: 100%) = block(width: 100%, height: height, layout(room => {
  let factor = range(20).map(step => 1 - step / 25).find(factor => (
    factor * measure(block(width: room.width / factor, body)).height <= room.height
  ))
  factor = if factor == none { 0.2 } else { factor }
  place(scale(factor * 100%, origin: top + left, box(width: room.width / factor, height: room.height / factor, body)))
}))

#let badges(cells) = cells.map(((words, tone)) => box(
  fill: tones.at(tone).lighten(88%),
  inset: (x: 0.6em, y: 0.4em),
  radius: 2pt,
  text(size: 0.87em, fill: tones.at(tone), words),
)).join(h(0.4em))

#let notice(body) = block(fill: rgb("#fdf3dc"), inset: 0.7em, width: 100%, spacing: 0.5em, body)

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
  inset: (x, _) => (left: if x == 0 { 0pt } else { 1.2em }, right: 0pt, y: pad),
  stroke: (_, y) => (bottom: if y == 0 { 0.6pt + ink } else { 0.4pt + rule }),
  ..if head { (table.header(..it.head.map(small)),) },
  ..it.rows.map(((cells, role, colour)) => if role == "group" {
    table.cell(colspan: it.head.len(), inset: (top: 2.4 * pad), stroke: (bottom: 0.6pt + ink), text(fill: accent, strong(cells.at(0).at(0))))
  } else {
    if role == "total" { (table.hline(stroke: 0.6pt + ink),) }
    let dot = if colour != "" { box(width: 0.75em, height: 0.75em, radius: 1pt, fill: rgb(colour), stroke: 0.3pt + rgb(colour).darken(25%)) + h(0.6em) }
    (dot + cell(cells.first(), role), ..cells.slice(1).map(each => cell(each, role)))
  }).flatten(),
)

#let tabled(it, pad, figures: auto) = if it.rows.len() > 0 {
  subhead(it.title)
  gridded(it, (1fr, ..(figures,) * (it.head.len() - 1)), pad)
  if it.note != "" { small(it.note) }
}

// A figure that ends in "(unverified)" has that on a line of its own.
#let headlines(figures, columns: 3, size: 1.45em) = grid(
  columns: (1fr,) * (columns - 1) + (1.25fr,),
  row-gutter: 1.4em,
  ..figures.pairs().map(((name, figure)) => {
    let (number, ..doubt) = figure.split(" (")
    stack(spacing: 0.6em, box(height: 0.7em, width: 100%, small(name)), text(size: size, weight: "bold", number),
      ..doubt.map(words => text(size: 0.87em, fill: tones.doubt, "(" + words)))
  }),
)

#let programme(bars) = grid(
  columns: (auto, 1fr, auto),
  column-gutter: 0.9em,
  row-gutter: 1.1em,
  align: (horizon, horizon, horizon + right),
  ..bars.map(((name, weeks, start, length)) => (
    name,
    box(width: 100%, height: 0.9em, fill: wash, place(left, dx: start * 100%, rect(width: length * 100%, height: 100%, fill: brand))),
    weeks,
  )).flatten(),
)

#let swatch((_, form, fill, stroke)) = box(width: 6mm, height: 3mm, align(horizon, if form == "line" {
  line(length: 100%, stroke: (paint: rgb(stroke), thickness: 1.2pt, dash: "dashed"))
} else if form == "arrow" {
  polygon(fill: rgb(fill), (1.3mm, 0mm), (4.7mm, 0mm), (3mm, 3mm))
} else {
  rect(width: 100%, height: if form == "wall" { 45% } else { 100% }, fill: rgb(fill), stroke: 0.4pt + rgb(stroke))
}))

#let legend(keys, columns: 2) = grid(
  columns: (auto, 1fr) * columns,
  gutter: 0.6em,
  align: horizon,
  ..keys.map(key => (swatch(key), key.first())).flatten(),
)

#let masthead(title, about: "") = block(width: 100%, stroke: (bottom: 1.2pt + brand), inset: (bottom: 3.5mm), below: 6mm, grid(
  columns: (1fr, auto),
  align: bottom,
  column-gutter: 8mm,
  stack(spacing: 3.5mm, text(size: 9pt, fill: soft, joined(head.title, head.subject, about)), heading(title)),
  mark(50mm, 11mm),
))

// Who it is from and for, as at the foot of a drawing.
#let title-block = {
  if head.client != "" [#small[Prepared for] \ *#head.client* #parbreak()]
  if head.firm != "" or head.contact.len() > 0 {
    [#small[Prepared by] \ ] + (if head.firm != "" { (strong(head.firm),) } else { () } + head.contact).join(linebreak())
    parbreak()
  }
}

#let letterheaded(body) = {
  set document(title: head.title + ": test fit", author: head.firm, date: none)
  set text(font: ("FiraGO", "Noto Sans CJK JP"), size: 9.5pt, fill: ink, number-width: "tabular")
  set par(leading: 0.55em, spacing: 0.9em)
  set list(marker: text(fill: brand)[•], spacing: 0.9em)
  show heading.where(level: 1): set text(size: 22pt)
  show heading.where(level: 2): set text(size: 12pt)
  show heading: set block(above: 1.9em, below: 0.7em)
  set page(
    width: data.page.at(0) * 1mm,
    height: data.page.at(1) * 1mm,
    margin: (x: 16mm, top: 14mm, bottom: 17mm),
    footer: small[#joined(head.firm, if head.client == "" { "" } else { "Prepared for " + head.client }, head.issue) #h(1fr) #page-number],
  )
  body
}
