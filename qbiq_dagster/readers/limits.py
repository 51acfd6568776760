"""The most that is read. Each is far above any real floor or brief, and is stated in docs/inputs.md."""

MB = 1_000_000

DRAWING_BYTES = 100 * MB
GEOJSON_BYTES = 20 * MB
BRIEF_BYTES = 5 * MB
WORKBOOK_UNPACKED_BYTES = 20 * MB
BRIEF_ROWS = 2_000
BRIEF_COLUMNS = 100
LOGO_BYTES = 10 * MB
LOGO_PIXELS = 40_000_000
BRAND_NAME, BRAND_CONTACT = 120, 300  # characters

ENTITIES = 1_000_000  # in a drawing, with its blocks expanded
DWG_ENTITIES = 500_000  # as stored; decoding takes far more memory for each than expanding does
BLOCK_NESTING = 32
IFC_PRODUCTS = 200_000
FLOOR_VERTICES = 50_000
LEAST_FLOOR_M2 = 10
FLOOR_M2 = 50_000
FLOOR_SPAN_M = 1_000

DESKS = 10_000
SPACES_OF_A_TYPE = 1_000
TEAMS = 100
WISHES = 200  # of each kind
MODULE_M = (0.6, 3.0)
SEATS = 200  # in one room
ROOM_M2 = (1.0, 500.0)

SHEET_PAGES = 500
SHEET_PATHS = 300_000  # on a page; in an SVG, its elements with symbols expanded
SHEET_POINTS = 2_000_000
SHEET_LETTERS = 100_000
SHEET_PIXELS = 80_000_000  # A1 at 300 dpi is 70 million
LEAST_SHEET_PIXELS = 100  # along the shorter side
SHEET_SECONDS = 60  # of processor time, for parsing and tracing; a backstop for what no count foresees
SVG_NESTING = 100
