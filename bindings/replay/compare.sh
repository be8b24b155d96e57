# shellcheck shell=bash disable=SC2154 # $out is from tools.sh.
# The same file and seed give the same rolls in every language, and a save moves between them.

bindings=(c dotnet mono)

same() { diff "$out/rust.txt" "$1" | head -n 20 && cmp "$out/rust.txt" "$1"; }

agree() {
  replay rust "$@" >"$out/rust.txt"
  test -s "$out/rust.txt"
  for binding in "${bindings[@]}"; do
    replay "$binding" "$@" >"$out/$binding.txt"
    same "$out/$binding.txt"
  done
}

steps=(odds roll 500 batch round odds)
agree examples/attack.toml seed 42 0 table attack "${steps[@]}" \
  set crit 1/3 buff evasion table attack "${steps[@]}" vary dodge swing \
  pin parry 1e-30 adjust crit 12.5% adjust dodge 0.4 table attack "${steps[@]}"
agree examples/chest.toml seed 18446744073709551615 4294967295 buff lucky table chest \
  "${steps[@]}" vary magic_find swing
agree examples/genshin.toml seed 7 3 table banner "${steps[@]}"

game=bindings/replay/game.toml
agree "$game" seed 1 0 table 宝箱 "${steps[@]}" table bag "${steps[@]}" table vault odds

# One player, who rolls in each language in turn, rolls as if all the time in Rust.
turn=(table 宝箱 roll 45 table bag roll 4)
save=$out/save.json
replay rust "$game" seed 9007199254740993 5 save "$save" \
  "${turn[@]}" "${turn[@]}" "${turn[@]}" "${turn[@]}" "${turn[@]}" "${turn[@]}" "${turn[@]}" \
  save "$out/rust.json" >"$out/rust.txt"
for language in c dotnet rust mono c rust dotnet; do
  replay "$language" "$game" restore "$save" "${turn[@]}" save "$save"
done >"$out/relay.txt"
same "$out/relay.txt"
cmp "$out/rust.json" "$save"

# Other rules have no place for that memory, and all say so.
agree examples/attack.toml restore "$save"
