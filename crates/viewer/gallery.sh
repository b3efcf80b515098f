#!/usr/bin/env bash
# Draws the gallery's pictures and the README's animation again.
# Run it after adding or changing a built-in world.
set -euo pipefail
cd "$(dirname "$0")/web/gallery"
pondlife() { cargo run --release -q -p pondlife -- "$@"; }

pondlife run pond --seed 1 --ticks 50000 --scale 1 --image pond.png
pondlife run classic --seed 2 --ticks 40000 --scale 1 --image classic.png
pondlife run sunlit --seed 1 --ticks 40000 --scale 1 --image sunlit.png
pondlife run primordial --seed 2 --ticks 700 --scale 1 --image primordial.png
pondlife run sunspots --seed 3 --ticks 40020 --scale 1 --color family --image sunspots.png
pondlife run meadow --seed 1 --size 192x96 --ticks 130 --scale 2 --image meadow.png
pondlife run islands --seed 1 --size 320x320 --ticks 20000 --scale 1 --color family --image islands.png
pondlife run seasons --seed 1 --ticks 24000 --scale 1 --image seasons.png
pondlife run kelp --seed 1 --ticks 8000 --scale 1 --image kelp.png

# The sights of src/sights.rs: a name, a world, a seed, a tick, a corner and a colour mode.
sight() { pondlife run "$2" --seed "$3" --ticks "$4" --crop "$5,96x48" --color "$6" --scale 4 --image "$1.png"; }
sight labyrinth pond 3 2500 150,0 diet
sight diagonals pond 6 5000 20,0 diet
sight overcrowding pond 2 30000 180,0 diet
sight borders pond 3 40000 100,120 diet
sight parasites classic 4 50000 100,130 diet
sight inner-colonies classic 3 50000 100,10 energy
sight chequers classic 4 100000 30,92 diet

echo 'x = 0, y = 0' | pondlife life run - --gens 0 --scale 8 --image life.png
pondlife life soup --size 16x16 --density 0.35 --seed 1 | pondlife life run - --gens 0 --scale 6 --image soup.png

young=$(mktemp)
pondlife run pond --seed 1 --ticks 19000 --save "$young"
pondlife run "$young" --ticks 4800 --every 64 --scale 2 --video ../../../../docs/pond.gif
rm "$young"
