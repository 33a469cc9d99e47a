#!/bin/sh
# Drives a private Redis, on a Unix socket in this folder, for docs/tour-run.md.
set -eu

cli() { redis-cli -e -s redis.sock "$@"; }

stop() {
  [ -S redis.sock ] || return 0
  cli shutdown nosave || rm -f redis.sock
  rm -rf appendonlydir
}

case $1 in
restart)
  stop
  redis-server --port 0 --unixsocket redis.sock --pidfile redis.pid --daemonize yes --save '' \
    --appendonly yes --io-threads "$HAPAX_THREADS" --appendfsync "$HAPAX_FSYNC" >/dev/null
  tries=0
  until cli ping >/dev/null 2>&1; do
    [ $((tries += 1)) -lt 200 ] || { echo "Redis did not start" >&2; exit 1; }
    sleep 0.05
  done
  ;;
set) cli config set "$2" "$3" >/dev/null ;;
measure)
  redis-benchmark -s redis.sock -t set -n 500 -c "$2" --csv |
    awk -F '"' 'NR == 2 { printf "{\"rps\": %s, \"p99_ms\": %s}\n", $4, $14 } END { exit NR < 2 }'
  ;;
stop) stop ;;
esac
