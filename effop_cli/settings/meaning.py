"""Where the documents' vectors of meaning come from, if they are to have any."""

from dataclasses import dataclass

from effop_cli.settings.checks import require
from effop_cli.settings.declaration import Settings, option


@dataclass(frozen=True, kw_only=True)
class MeaningSettings(Settings):
    HEADING = "Meaning beside the words (see docs/embeddings.md)"

    encoder: str | None = option(
        None,
        "english|NAME|FOLDER",
        "Also compare what texts mean, using this sentence encoder. The first run is slow.",
    )
    vectors: str | None = option(None, "FILE", "Use embeddings that you have already instead.")

    def __post_init__(self) -> None:
        require(self.encoder != "", "encoder", "needs a name, such as 'english'")
        require(self.vectors != "", "vectors", "needs the name of a file")
        require(None in (self.encoder, self.vectors), "vectors", "does not go with `encoder`")
