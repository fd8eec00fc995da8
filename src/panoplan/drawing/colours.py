"""The colours that drawings, pages and models share."""

from panoplan.plan.contents import RoomKind

INK, FAINT, LINE, ALERT, WHITE = "#262b33", "#666e79", "#8d949d", "#b4610f", "#ffffff"
OPENING_COLOURS = {"door": "#d9730d", "window": "#1c86c8", "opening": "#8a63d2"}  # over a photo
FILLS: dict[RoomKind, str] = {
    "living": "#fbf4e6",
    "dining": "#fbf4e6",
    "kitchen": "#f8f0dc",
    "bedroom": "#f6ece6",
    "office": "#eeedf4",
    "bathroom": "#e4eff4",
    "laundry": "#e9f1f3",
    "hall": "#f8f7f3",
    "stairs": "#f8f7f3",
    "storage": "#efece6",
    "garage": "#ebeced",
    "outdoors": "#eaf1e3",
    "other": "#f8f5ee",
}
