<a:themeElements>
  <a:clrScheme name="Plain">
    <a:dk1><a:srgbClr val="1F1F1F"/></a:dk1>
    <a:lt1><a:srgbClr val="FFFFFF"/></a:lt1>
    <a:dk2><a:srgbClr val="24384F"/></a:dk2>
    <a:lt2><a:srgbClr val="EEF1F5"/></a:lt2>
    <a:accent1><a:srgbClr val="2F6690"/></a:accent1>
    <a:accent2><a:srgbClr val="D9822B"/></a:accent2>
    <a:accent3><a:srgbClr val="4E9A78"/></a:accent3>
    <a:accent4><a:srgbClr val="8C5E9E"/></a:accent4>
    <a:accent5><a:srgbClr val="B5483F"/></a:accent5>
    <a:accent6><a:srgbClr val="7A8794"/></a:accent6>
    <a:hlink><a:srgbClr val="1A5AA6"/></a:hlink>
    <a:folHlink><a:srgbClr val="6B4C8A"/></a:folHlink>
  </a:clrScheme>
  <a:fontScheme name="Plain">
    <a:majorFont><a:latin typeface="Arial"/><a:ea typeface=""/><a:cs typeface=""/></a:majorFont>
    <a:minorFont><a:latin typeface="Arial"/><a:ea typeface=""/><a:cs typeface=""/></a:minorFont>
  </a:fontScheme>
  <a:fmtScheme name="Plain">
    <a:fillStyleLst>
      <a:solidFill><a:schemeClr val="phClr"/></a:solidFill>
      <a:solidFill><a:schemeClr val="phClr"/></a:solidFill>
      <a:solidFill><a:schemeClr val="phClr"/></a:solidFill>
    </a:fillStyleLst>
    <a:lnStyleLst>
      <a:ln w="9525"><a:solidFill><a:schemeClr val="phClr"/></a:solidFill></a:ln>
      <a:ln w="9525"><a:solidFill><a:schemeClr val="phClr"/></a:solidFill></a:ln>
      <a:ln w="9525"><a:solidFill><a:schemeClr val="phClr"/></a:solidFill></a:ln>
    </a:lnStyleLst>
    <a:effectStyleLst>
      <a:effectStyle><a:effectLst/></a:effectStyle>
      <a:effectStyle><a:effectLst/></a:effectStyle>
      <a:effectStyle><a:effectLst/></a:effectStyle>
    </a:effectStyleLst>
    <a:bgFillStyleLst>
      <a:solidFill><a:schemeClr val="phClr"/></a:solidFill>
      <a:solidFill><a:schemeClr val="phClr"/></a:solidFill>
      <a:solidFill><a:schemeClr val="phClr"/></a:solidFill>
    </a:bgFillStyleLst>
  </a:fmtScheme>
</a:themeElements>
