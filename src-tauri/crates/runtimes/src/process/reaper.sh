# Kills process $1 and its family when standard input closes. See reaper.rs.
trap '' HUP INT TERM
exec 3>&1 4>&2 >/dev/null 2>&1
family=$1

# Adds each process whose parent, group or session is in the family. Fails if there is none.
widen() {
    more=$(ps -A -o pid= -o ppid= -o pgid= -o sess= | awk -v known="$family" '
        BEGIN { split(known, ids, " "); for (i in ids) ours[ids[i]] }
        { parent[$1] = $2; group[$1] = $3; session[$1] = $4 }
        END {
            do {
                grew = 0
                for (id in parent)
                    if (!(id in ours) && (parent[id] in ours || group[id] in ours || session[id] in ours)) {
                        ours[id]; grew = 1; printf " %s", id
                    }
            } while (grew)
        }')
    family=$family$more
    [ -n "$more" ]
}

while read -r _; do
    widen
    exec 3>&- 4>&-
done

# A stopped process starts no other, so the list settles.
for _ in 1 2 3 4 5 6 7 8; do
    kill -s STOP $family
    widen || break
done
kill -s KILL -- $family "-$1"
