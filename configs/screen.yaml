# yaml-language-server: $schema=schema.json
# Is my change worth a match? A screen asks both engines at every position, and
# judges the moves on which they differ. It often needs fewer games, but is a forecast.
name: more-nodes-screen
format: screen
engines:
  - name: new
    builtin: search
    limit: {nodes: 1200}
  - name: old
    builtin: search
    limit: {nodes: 1000}
then: {sprt: {bounds: [0, 10]}}   # a real match, if the forecast is "better"
