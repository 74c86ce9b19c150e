"""Pages in font families that latin-mini was not trained on, set by Pillow with its own kerning."""

from PIL import Image, ImageDraw, ImageFont

# One upright face of each family in samples/train/held-out.packages, then other styles.
REGULAR = [
    "Cantarell-VF.otf",
    "CharisSIL-Regular.ttf",
    "ClearSans-Regular.ttf",
    "Inconsolata.otf",
    "Karla-Regular.otf",
    "PTF55F.ttf",
    "PTM55F.ttf",
    "PTS55F.ttf",
]
STYLED = [
    "CharisSIL-Bold.ttf",
    "CharisSIL-Italic.ttf",
    "ClearSans-BoldItalic.ttf",
    "ClearSans-Light.ttf",
    "Karla-Bold.otf",
    "Karla-Italic.otf",
    "PTF56F.ttf",
    "PTN57F.ttf",
]
TEXT = """\
The harbour office opens at 7:45 on weekdays.
Five dozen boxes of liquid wax were left by the quay,
and nobody has come to sign for them. Is it yours?
INVOICE No. 20873, DUE 14/06/2031 (NET 30 DAYS)
Total: $1,296.50 + 8% tax; write to pay@example.org
"Just keep walking," she said. It wasn't very far!
Le garçon a déjà goûté la crème brûlée à Noël.
Zwölf Jäger grüßen höflich über die Straße.
¿Cuántos años tiene el pequeño camión azul?
São João fica a 95 km; på øen er der blåbær.
Quick Brown Foxes & Lazy Dogs, Volume 6, page 413
"""


def render(font_file, size, text=TEXT, ink="black", paper="white"):
    font = ImageFont.truetype(font_file, size)
    rows = text.splitlines()
    pitch = round(1.4 * size)
    width = round(max(map(font.getlength, rows)))
    page = Image.new("RGB", (width + 2 * size, pitch * len(rows) + 2 * size), paper)
    for index, row in enumerate(rows):
        ImageDraw.Draw(page).text((size, 2 * size + index * pitch), row, ink, font, "ls")
    return page


def edit_distance(first, second):
    costs = list(range(len(second) + 1))
    for i, a in enumerate(first, 1):
        previous, costs = costs, [i]
        for j, b in enumerate(second):
            costs.append(min(previous[j] + (a != b), previous[j + 1] + 1, costs[j] + 1))
    return costs[-1]


def percent_right(readings, text=TEXT):
    """Spaces and line ends count as characters; each one added, lost or changed is an error."""
    errors = sum(edit_distance(text, reading) for reading in readings)
    return 100 - 100 * errors / (len(text) * len(readings))
