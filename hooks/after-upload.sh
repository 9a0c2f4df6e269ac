#!/bin/sh
# For a manager or an upload server to call after an upload: after-upload.sh SETTINGS.toml
# Wakes the watcher or, if none is running, does one pass. Further arguments, such as the file's name, are ignored.
settings=${1:?usage: after-upload.sh SETTINGS.toml}
semsync wake --config "$settings" 2>/dev/null || exec semsync sync --config "$settings"
