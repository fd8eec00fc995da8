"""What a file's suffix says about it. All are in lower case."""

READABLE = frozenset({".jpg", ".jpeg", ".jpe", ".jfif", ".mpo", ".36p", ".png", ".tif", ".tiff", ".webp", ".avif"})

UNREADABLE = frozenset({".bmp", ".exr", ".hdr", ".heic", ".heif", ".hif", ".jp2", ".jxl", ".psb", ".psd"})

STITCHING_ADVICE = (
    "stitch it in the camera's own app (Insta360 Studio, RICOH THETA Stitcher, GoPro Player) or in Hugin, "
    "and export a 360° equirectangular JPEG"
)

# Most of these are a JPEG or a TIFF inside, so only the name gives them away.
UNSTITCHED = {
    ".insp": "an unstitched Insta360 photo (.insp): open it in Insta360 Studio or the Insta360 app, "
    "which stitch it, and export a 360° JPEG",
    **{
        suffix: f"a raw photo ({suffix}): develop and {STITCHING_ADVICE}"
        for suffix in (".dng", ".arw", ".cr2", ".cr3", ".gpr", ".nef", ".orf", ".raf", ".rw2")
    },
}

PHOTOS = READABLE | UNREADABLE | frozenset(UNSTITCHED)
