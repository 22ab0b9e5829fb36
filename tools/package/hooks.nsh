; Windows cannot replace a program that is running, and the core outlives the window. The window
; goes first, since it would start the core again.
!macro StopCityHall
  !insertmacro CheckIfAppIsRunning "$INSTDIR\${MAINBINARYNAME}.exe" "${PRODUCTNAME}"
  nsExec::Exec '"$INSTDIR\agents-city.exe" core stop'
  Pop $0
  ; The core of another home folder, or an editor's MCP server.
  !insertmacro CheckIfAppIsRunning "$INSTDIR\agents-city.exe" "${PRODUCTNAME}"
  !insertmacro CheckIfAppIsRunning "$INSTDIR\agents-city-core.exe" "${PRODUCTNAME}"
  !insertmacro CheckIfAppIsRunning "$INSTDIR\agents-city-runner.exe" "${PRODUCTNAME}"
  !insertmacro CheckIfAppIsRunning "$INSTDIR\agents-city-worker.exe" "${PRODUCTNAME}"
!macroend

!macro NSIS_HOOK_PREINSTALL
  !insertmacro StopCityHall
!macroend

!macro NSIS_HOOK_PREUNINSTALL
  !insertmacro StopCityHall
!macroend
