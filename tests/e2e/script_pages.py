"""Short pages in several scripts."""

import re

import pytest
from debian_fonts import debian_fonts
from PIL import Image, ImageDraw, ImageFont, features

ENGLISH = [
    "The market opens at seven every morning",
    "Fresh apples and pears are sold by the box",
    "Please keep your receipt until you leave",
    "Dogs must wait outside the main hall",
]
RUSSIAN = [
    "Сегодня на рынке были свежие яблоки",
    "Поезд отправляется через двадцать минут",
    "Библиотека закрыта до понедельника",
]
ARABIC = ["مرحبا بكم في المدينة", "وصل القطار رقم 2048 إلى المحطة", "السوق مفتوح كل يوم"]
PAGES = {
    "Cyrl": RUSSIAN,
    "Arab": ARABIC,
    "Kore": ["오늘 시장에는 신선한 사과가 있습니다", "기차는 이십 분 후에 출발합니다"],
    "Grek": ["Η αγορά ανοίγει στις επτά το πρωί", "Το τρένο φεύγει σε είκοσι λεπτά"],
    "Jpan": ["きょうは市場でりんごを買いました", "電車はあと二十分で出発します"],
    "Hebr": ["השוק נפתח בשבע בבוקר כל יום", "הרכבת יוצאת בעוד עשרים דקות"],
    "Latn-vi": ["Hôm nay chợ có nhiều táo tươi và rẻ", "Thư viện đóng cửa đến thứ hai tuần tới"],
}
SIZE = 28


def font_for(row):
    if re.search("[\u0590-\u06ff]", row) and not features.check("raqm"):
        pytest.skip("this Pillow cannot set right-to-left text")
    name = "wqy-microhei.ttc" if re.search("[ぁ-힣]", row) else "DejaVuSans.ttf"
    return ImageFont.truetype(debian_fonts("fonts")[name], SIZE)


def page_of(rows, name="page.png"):
    """Saves the page, and gives its name."""
    page = Image.new("L", (28 * SIZE, 2 * SIZE * (len(rows) + 1)), "white")
    for index, row in enumerate(rows, 1):
        ImageDraw.Draw(page).text((SIZE, 2 * SIZE * index), row, "black", font_for(row), "ls")
    page.save(name)
    return name
