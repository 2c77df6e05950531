"""Results on disk, so that runs add up and an interrupted one loses nothing."""

import json
from dataclasses import dataclass
from typing import Any

from problem import WORK

type Record = dict[str, Any]


@dataclass(frozen=True)
class Store:
    """The latest record under each key."""

    name: str

    def get(self, key: str) -> Record:
        """Empty if there is none."""
        path = WORK / "results" / self.name / f"{key}.json"
        return dict(json.loads(path.read_text())) if path.exists() else {}

    def put(self, key: str, record: Record) -> None:
        path = WORK / "results" / self.name / f"{key}.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(".draft")
        draft.write_text(json.dumps(record))
        draft.replace(path)
