#!/usr/bin/env bash
# On random nests of if(), set(), loops, calls and jumps, under every choice of options, the pins
# whose conditions hold are the ones that the real CMake declares.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

cat >"$scratch/generate.py" <<'END'
import contextlib, random, sys
random.seed(int(sys.argv[1]))
pick = random.choice

def condition():
    return pick(["{0}", "NOT {0}", "{0} AND NOT {1}", "NOT {0} OR {1}", "NOT ({0} OR {1})"]).format(
        pick("ABC"), pick("ABC"))

def value():
    return pick(["w%d" % random.randrange(99), '"${%s}-q"' % pick("xy"), "${%s}" % pick("xy"),
                 "[[b%d]]" % random.randrange(9)])

def block(depth, calls=(), jumps=("return()",)):
    for _ in range(random.randint(1, 3 if depth < 2 else 2)):
        kind = random.randrange(10 if depth < 2 else 6)
        if kind < 3:
            print(pick(["set(%s %s)", "SET (%s %s) # )", "assign(%s %s)"]) % (pick("xy"), value()))
        elif kind == 3:
            print("string(TOUPPER %s %s)" % (value(), pick("xy")))
        elif kind == 4:
            print("ExternalProject_Add(p%d URL https://h/${x}/${y})" % random.randrange(999))
        elif kind == 5:
            print(pick(calls) if calls else "")
        elif kind == 6:
            print("foreach(round 1 2)")
            block(depth + 1, calls, ("return()", "break()", "continue()"))
            print("if(%s)\n%s()\nendif()" % (condition(), pick(["break", "continue"])))
            print("set(x %s)\nendforeach()" % value())
        else:
            for head in ["if(%s)" % condition()] + pick([[], ["else()"], ["elseif(%s)" % condition()]]):
                print(head)
                block(depth + 1, calls, jumps)
                if random.randrange(4) == 0:
                    print(pick(jumps))
            print("endif()")

calls = ("choose()", "inline()", "include(${CMAKE_CURRENT_LIST_DIR}/part.cmake)")
with open("part.cmake", "w") as part, contextlib.redirect_stdout(part):
    block(1)
print("function(assign name value)\nset(URL)\nset(${name} ${value} PARENT_SCOPE)\nendfunction()")
print("function(choose)\nset(URL)\nset(y early PARENT_SCOPE)")
block(1)
print("set(y ${x} PARENT_SCOPE)\nendfunction()\nmacro(inline)\nset(URL)")
block(1)
print("endmacro()\nset(x x0)\nset(y y0)", calls[2], *calls[:2], sep="\n")
block(0, calls)
block(0, calls)
print("ExternalProject_Add(last URL https://h/${x}/${y})")
END
cat >"$scratch/run.cmake" <<'END'
cmake_minimum_required(VERSION 3.18)
function(ExternalProject_Add name keyword url)
  message("${A}${B}${C} ${name} ${url}")
endfunction()
foreach(A 0 1)
  foreach(B 0 1)
    foreach(C 0 1)
      include(${script})
    endforeach()
  endforeach()
endforeach()
END
declared() { cmake -Dscript="$1" -P "$scratch/run.cmake" 2>&1 | sort -u; }

projects=${RANDOM_PROJECTS:-60}
unresolved=0
for ((seed = 1; seed <= projects; ++seed)); do
  python3 "$scratch/generate.py" $seed >CMakeLists.txt
  expect 0 underpin audit --json
  if grep -q unresolved-pin "$stdout"; then # a variable has more values than the limit
    ((++unresolved * 5 <= projects)) || fail "too many projects are unresolved"
    continue
  fi
  jq --raw-output '.pins[] | "if(\(if .condition == "" then 1 else .condition end))
    ExternalProject_Add(\(.name) URL [[\(.url)]])\nendif()"' "$stdout" >"$scratch/audited.cmake"
  diff <(declared "$PWD/CMakeLists.txt") <(declared "$scratch/audited.cmake") || fail "seed $seed"
done
