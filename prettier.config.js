export default { printWidth: 100, plugins: ["prettier-plugin-svelte"] };
