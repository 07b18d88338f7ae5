version: "2"
linters:
  default: standard
  enable: [errorlint, misspell, nilerr, unconvert, unparam]
  settings:
    misspell:
      locale: ""
  exclusions:
    presets: [std-error-handling]
    rules:
      # Writing a report to a terminal or a buffer has no failure to act on.
      - linters: [errcheck]
        text: "fmt\\.Fprint"
