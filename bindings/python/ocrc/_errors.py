"""What ocrc raises, apart from ValueError and TypeError for wrong arguments."""


class Error(Exception):
    """Its message names the fault, then the way out."""


class PictureError(Error):
    """One picture is missing, damaged or too large. The reader is still usable."""

    index: int = 0
    """The picture's place among those given to `read_many`, from 0."""
    file: str | None = None
    number: int | None = None
    """The page of that file, from 1; None for a fault of the whole file."""


class DeviceLostError(Error):
    """The GPU was reset, removed or did not finish. Make a new reader."""
