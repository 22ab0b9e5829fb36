document.body.textContent = "City Hall";
