"""Checking calls against Immich's OpenAPI descriptions. They are AGPL, and so not part of this project."""

import json
import os
from datetime import datetime
from functools import cache
from pathlib import Path

FOLDER = Path(os.environ.get("SEMSYNC_IMMICH_SPECS") or Path(__file__).parents[3] / "shared" / "specs")


@cache
def load(major):
    """None if there is no immich-MAJOR.*.json."""
    path = max(FOLDER.glob(f"immich-{major}.*.json"), default=None)
    return path and Spec(json.loads(path.read_bytes()))


class Spec:
    def __init__(self, document):
        import jsonschema

        self._document, self._validators = document, {}
        self._kind, self._formats = jsonschema.Draft7Validator, jsonschema.FormatChecker(["uuid"])
        self._formats.checks("date-time", ValueError)(
            lambda text: not isinstance(text, str) or datetime.fromisoformat(text).tzinfo is not None
        )

    def faults(self, method, path, ids, query, body, right, status, answer):
        """Properties that the description does not name are faults too."""
        methods = self._document["paths"][path]
        hidden = (method, path) == ("PATCH", "/assets/{id}")  # 3.x takes it, and describes only its twin
        operation = methods["put" if hidden else method.lower()]
        parameters = {parameter["name"]: parameter for parameter in operation["parameters"]}
        given = {name: {"true": True, "false": False}.get(value, value) for name, value in query.items()} | ids
        if given.keys() - parameters.keys() or any(p["required"] and n not in given for n, p in parameters.items()):
            yield f"the parameters {sorted(given)}"
        if operation.get("x-immich-permission") != right:
            yield f"the right {right}"
        if operation.get("deprecated") and not hidden:
            yield "it is deprecated"
        checks = [(parameters[name]["schema"], value) for name, value in given.items() if name in parameters]
        if body is not None or "requestBody" in operation:
            checks.append((operation["requestBody"]["content"]["application/json"]["schema"], body))
        if status < 300:
            content = operation["responses"][str(status)].get("content", {})
            if "application/json" in content:
                checks.append((content["application/json"]["schema"], answer))
            elif bool(content) != isinstance(answer, bytes):
                yield "the kind of answer"
        for schema, value in checks:
            yield from (f"{error.json_path}: {error.message}"[:300] for error in self._of(schema).iter_errors(value))

    def _of(self, schema):
        if id(schema) not in self._validators:
            self._validators[id(schema)] = self._kind(self._plain(schema), format_checker=self._formats)
        return self._validators[id(schema)]

    def _plain(self, schema):
        """From OpenAPI's dialect to JSON Schema."""
        if "$ref" in schema:
            return self._plain(self._document["components"]["schemas"][schema["$ref"].rpartition("/")[2]])
        own = dict(schema)
        if "properties" in own:
            own["properties"] = {name: self._plain(part) for name, part in own["properties"].items()}
            own["additionalProperties"] = False
        if "items" in own:
            own["items"] = self._plain(own["items"])
        if "allOf" in own:
            own["allOf"] = [self._plain(part) for part in own["allOf"]]
        return {"if": {"type": "null"}, "else": own} if own.pop("nullable", False) else own
