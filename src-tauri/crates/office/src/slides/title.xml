<p:cSld name="Title Only"><p:spTree>
  <p:nvGrpSpPr><p:cNvPr id="1" name=""/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr/>
  <p:sp>
    <p:nvSpPr><p:cNvPr id="2" name="Title"/><p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr><p:nvPr><p:ph type="title"/></p:nvPr></p:nvSpPr>
    <p:spPr></p:spPr>
    <p:txBody><a:bodyPr/><a:lstStyle></a:lstStyle><a:p><a:r><a:rPr/><a:t>Title</a:t></a:r></a:p></p:txBody>
  </p:sp>
  <p:sp>
    <p:nvSpPr><p:cNvPr id="4" name="Slide number"/><p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr><p:nvPr><p:ph type="sldNum" sz="quarter" idx="12"/></p:nvPr></p:nvSpPr>
    <p:spPr></p:spPr>
    <p:txBody><a:bodyPr/><a:lstStyle></a:lstStyle><a:p><a:fld id="{7B1E5C52-3F0A-4D68-9C41-2A6D8E0B5F13}" type="slidenum"><a:rPr/><a:t>‹#›</a:t></a:fld></a:p></p:txBody>
  </p:sp>
</p:spTree></p:cSld>
<p:clrMapOvr><a:masterClrMapping/></p:clrMapOvr>
