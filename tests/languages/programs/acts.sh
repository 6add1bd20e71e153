#!/bin/bash
read -r act n </dev/stdin
case $act in
spin) while :; do :; done ;;
crash) as-asked || exit ;;
hog) held=$(head -c "${n}M" /dev/zero | tr '\0' x | tail -n 1) && echo "${#held}" ;;
esac
cat <<<"$n"
