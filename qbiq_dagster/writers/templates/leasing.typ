#import "parts.typ": *
#show: letterheaded

#let advice = [
  #set text(size: 12.5pt)
  #eyebrow(fill: accent, data.advice.lead)
  #block(above: 0.9em, below: 1.3em, heading(data.advice.title))
  #list(spacing: 1.2em, ..data.advice.reasons.map(((words, tone)) => text(fill: tones.at(tone, default: ink), words)))
  #v(1em)
  #block(width: 100%, stroke: (y: 0.5pt + soft.lighten(50%)), inset: (y: 1.3em), text(size: 11pt, headlines(data.headlines, columns: 2, size: 1.7em)))
  #set text(size: 9.5pt)
  #for note in data.notes { notice(note) }
]

#page(margin: 0pt, footer: none, grid(
  columns: (156mm, 1fr),
  rows: 100%,
  block(width: 100%, height: 100%, fill: wash, stroke: (left: 8mm + brand), inset: (left: 18mm, right: 12mm, y: 16mm), grid(
    rows: (auto, 1fr, auto),
    row-gutter: 14mm,
    stack(
      spacing: 5mm,
      eyebrow(data.kind),
      par(leading: 0.4em, text(size: if head.title.len() > 40 { 22pt } else { 34pt }, weight: "bold", head.title)),
      text(size: 11pt, fill: soft, data.about),
    ),
    fitted(advice),
    [#title-block #small(head.issue)],
  )),
  pad(x: 12mm, y: 16mm, grid(
    columns: 100%,
    rows: (18mm, 1fr, 18mm),
    align(right, mark(70mm, 16mm)),
    image("cover.svg", width: 100%, height: 100%, fit: "contain"),
    align(bottom + right, small(data.picture_caption)),
  )),
))

#masthead(about: data.about)[The figures]
#[
  #set text(size: 10.5pt)
  #for table in data.wide_tables { tabled(table, 6pt, figures: 1fr) }
]
#let basis = [#subhead[What this rests on] #small(list(..head.notes, ..data.assumptions))]
#let narrow = (..data.tables.map(table => tabled(table, 4.5pt)), basis)
#v(8mm)
#grid(columns: (1fr,) * calc.max(2, narrow.len()), column-gutter: 14mm, ..narrow)

#let plate(it) = grid(
  columns: 100%,
  row-gutter: 2mm,
  align(center, image(it.picture, width: it.width * 1mm)),
  if it.title != "" {
    align(center)[
      #text(size: 13pt, weight: "bold", it.title) #h(1em) #text(fill: soft, it.caption) #h(1em) #badges(it.badges)

      #text(fill: tones.bad, it.lacks)
    ]
  },
)

#for sheet in data.sheets {
  pagebreak()
  grid(
    rows: (auto, 1fr, auto),
    row-gutter: 3mm,
    masthead(about: sheet.scale, sheet.title),
    grid(
      columns: (1fr,) * sheet.columns,
      rows: (1fr,) * calc.ceil(sheet.plates.len() / sheet.columns),
      column-gutter: 8mm,
      align: horizon,
      ..sheet.plates.map(plate),
    ),
    text(size: 8pt, legend(sheet.legend, columns: 10)),
  )
}
