#!/bin/sh
# Prints nothing and always exits 0: a tool may pass a hook's output to the model, and deny the call if it fails.
cat >/dev/null
echo "$(date -u +%Y-%m-%dT%H:%M:%SZ) $1" >>"$HOME/agent-activity.log"
exit 0
