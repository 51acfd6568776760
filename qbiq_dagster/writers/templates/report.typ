#import "parts.typ": *
#show: letterheaded

#let several = data.plans.len() > 1
#let first = data.plans.first()
#let picture(name) = image(name + ".svg", width: 100%, height: 100%, fit: "contain")
#let called(plan) = [Alternative #plan.number] + if plan.name != "" [: #plan.name]
#let lacks(plan) = if plan.lacks.len() > 0 { par(text(fill: tones.bad, plan.lacks.join("; ") + ".")) }

#let recommendation = [
  #set text(size: 12.5pt)
  #eyebrow(fill: accent, data.advice.lead)
  #block(above: 0.9em, below: 1.3em, heading(data.advice.title))
  #list(spacing: 1.2em, ..data.advice.reasons.map(((words, tone)) => text(fill: tones.at(tone, default: ink), words)))
  #v(1em)
  #block(width: 100%, stroke: (y: 0.5pt + soft.lighten(50%)), inset: (y: 1.3em), headlines(first.headlines, size: 1.5em))
  #set text(size: 9.5pt)
  #text(fill: soft, first.cost)
  #for note in data.notes { notice(note) }
]

#page(margin: 0pt, footer: none, grid(
  columns: (142mm, 1fr),
  rows: 100%,
  block(width: 100%, height: 100%, fill: wash, stroke: (left: 8mm + brand), inset: (left: 18mm, right: 12mm, y: 16mm), grid(
    rows: (auto, 1fr, auto),
    row-gutter: 14mm,
    stack(
      spacing: 5mm,
      eyebrow[Test fit],
      text(size: if head.title.len() > 40 { 22pt } else { 34pt }, weight: "bold", par(leading: 0.45em, head.title)),
      text(size: 11pt, fill: soft, joined(head.subject, data.about)),
    ),
    fitted(recommendation),
    [#title-block #small(head.issue)],
  )),
  pad(x: 12mm, y: 16mm, grid(
    columns: 100%,
    rows: (18mm, 1fr, 18mm),
    align(right, mark(70mm, 16mm)),
    picture("cutaway"),
    align(bottom + right, small[Alternative #first.number, with its walls cut low. Heights and furniture are indicative.]),
  )),
))

#if several {
  let columns = (58mm, ..(1fr,) * data.plans.len())
  grid(
    rows: (auto, 1fr, auto, auto),
    row-gutter: 3.5mm,
    masthead(about: data.about)[The alternatives compared],
    grid(
      columns: columns,
      rows: 100%,
      inset: (x, _) => (left: if x > 0 { 1.2em } else { 0pt }),
      align(bottom, small[Each plan follows on its own sheet, to scale. The best figure in each row is in bold. #data.cost.note]),
      ..data.plans.map(plan => picture(str(plan.number) + "-overview")),
    ),
    grid(
      columns: columns,
      inset: (left: 1.2em),
      align: center,
      [],
      ..data.plans.map(plan => pad(x: 4mm)[#text(size: 13pt, weight: "bold", called(plan)) #parbreak() #plan.trade #lacks(plan)]),
    ),
    text(size: 8pt, gridded(data.figures, columns, 2.4pt, figures: center, head: false)),
  )
}

#if data.as_built != none {
  pagebreak(weak: true)
  grid(
    rows: (auto, 1fr),
    row-gutter: 5mm,
    masthead(about: data.about)[As built],
    grid(columns: (1fr, 150mm), rows: 100%, gutter: 12mm, picture("as-built"), fitted[
      #set text(size: 9.5pt)
      #tabled(data.as_built.table, 4.4pt)
      #subhead[Rules that it breaks]
      #if data.as_built.faults.len() > 0 { list(..data.as_built.faults) } else [None of those that were checked.]
    ]),
  )
}

#let panel(plan) = grid(
  rows: (1fr, auto),
  row-gutter: 4mm,
  fitted[
    #eyebrow(fill: accent)[Floor plan]
    #block(above: 1em, below: 1.2em, heading(text(size: 15pt, called(plan))))
    #plan.trade

    #badges(plan.badges)
    #lacks(plan)
    #block(width: 100%, above: 1.4em, stroke: (y: 0.5pt + rule), inset: (y: 1.2em), headlines(plan.headlines, columns: 2))
    #small(plan.cost)
    #subhead[Legend]
    #text(size: 8pt, legend(plan.legend))
    #small(plan.tags)
  ],
  block(width: 100%, stroke: (top: 1.2pt + brand), inset: (top: 4mm))[
    #if head.logo != none { mark(50mm, 11mm) }

    #text(size: 12pt, weight: "bold", head.title) #if head.subject != "" [\ #head.subject]

    #title-block
    #block(width: 100%, stroke: (top: 0.5pt + rule), inset: (top: 2.5mm))[
      *Scale #data.scale* \ #small[#head.issue #h(1fr) #page-number]
    ]
  ],
)

#for plan in data.plans {
  let (width, height, growth, margin, gutter) = data.sheet
  page(width: width * 1mm, height: height * 1mm, margin: growth * margin * 1mm, footer: none, grid(
    columns: (1fr, growth * data.sheet.panel * 1mm),
    rows: 100%,
    column-gutter: growth * gutter * 1mm,
    align(center + horizon, image(str(plan.number) + ".svg", width: data.plan_width * 1mm)),
    scale(growth * 100%, origin: top + left, reflow: true, block(
      width: data.sheet.panel * 1mm,
      height: (height / growth - 2 * margin) * 1mm,
      stroke: (left: 0.5pt + rule),
      inset: (left: 5mm),
      text(size: 8.5pt, panel(plan)),
    )),
  ))
}

#let escape-table(plan) = [
  #subhead(called(plan))
  #badges(plan.badges.slice(1))
  #gridded(plan.escape, (1fr, auto, auto, auto), 3.6pt)
  #small(plan.escape.note)
]
#let escape-picture(plan) = picture(str(plan.number) + "-escape")

#grid(
  rows: (auto, 1fr, auto),
  row-gutter: 5mm,
  masthead[Escape],
  if several {
    grid(
      columns: (1fr,) * data.plans.len(),
      rows: (1fr, auto),
      gutter: (10mm,),
      ..data.plans.map(escape-picture),
      ..data.plans.map(escape-table),
    )
  } else {
    grid(columns: (1fr, 112mm), rows: 100%, gutter: 12mm, escape-picture(first), escape-table(first))
  },
  grid(
    columns: (1fr, 1fr),
    align: (left, right + horizon),
    legend(data.escape_legend, columns: 4),
    small[These checks are a planning aid, not a review for compliance.],
  ),
)

#pagebreak()
#masthead(if data.teams.rows.len() > 0 [Teams and rooms] else [Rooms], about: "Alternative " + str(first.number))
#{
  // A long schedule takes two columns. The shorter it is, the more room there is for the plan.
  let rows = data.schedule.rows
  let summaries = (data.teams, data.wishes, data.uses)
  let summed = for it in summaries { tabled(it, 5pt) }
  let part(rows, title) = tabled(data.schedule + (rows: rows, title: title), if rows.len() > 32 { 3.8pt } else { 5.5pt })
  let plan = layout(room => block(height: calc.min(205mm, room.width / data.aspect), picture(str(first.number) + "-overview")))
  if rows.len() > 30 {
    let half = calc.ceil(rows.len() / 2)
    set text(size: 9pt)
    grid(columns: (0.85fr, 1.1fr, 1.1fr), gutter: 11mm, summed, part(rows.slice(0, half), data.schedule.title), part(rows.slice(half), hide[Rooms]))
  } else if rows.len() + summaries.map(it => it.rows.len()).sum() > 26 {
    grid(columns: (0.8fr, 1.1fr, 1.2fr), gutter: 11mm, summed, part(rows, data.schedule.title), plan)
  } else {
    grid(columns: (1fr, 1.8fr), gutter: 14mm, summed + part(rows, data.schedule.title), plan)
  }
}

#pagebreak()
#set text(size: if several { 10.5pt } else { 9.5pt })
#masthead(about: data.about, if several [Cost and time] else [Figures, cost and time])
#grid(
  columns: if several { (1.7fr, 1fr) } else { (1fr, 1.2fr, 1fr) },
  column-gutter: 14mm,
  ..if not several { (tabled(data.figures, 3.9pt),) },
  tabled(data.cost, 7.5pt, figures: if several { 36mm } else { auto }),
  {
    subhead[Build time] + par[Alternative #first.number takes #data.weeks. The phases overlap.] + v(0.5em)
    programme(data.programme)
    v(1em)
    subhead[What the figures mean]
    for (name, meaning) in data.glossary [*#name.* #meaning #parbreak()]
  },
)

#pagebreak()
#set text(size: 9.5pt)
#masthead[The brief and the assumptions]
#let pad = if calc.max(data.brief.rows.len(), data.understood.rows.len()) > 30 { 3.4pt } else { 6.5pt }
#grid(
  columns: (if several { 1.6fr } else { 1.1fr }, 1.1fr, 0.8fr),
  column-gutter: 12mm,
  tabled(data.brief, pad),
  {
    subhead(data.understood.title)
    gridded(data.understood, (1.2fr, auto, 1fr, auto).slice(0, data.understood.head.len()), pad, figures: left)
  },
  for (title, lines) in (("Notes to the brief", head.notes), ("Not used", data.unused), ("Assumptions", data.assumptions)) {
    if lines.len() > 0 { subhead(title) + list(..lines) }
  },
)
