export default { output: 'export', basePath: '/docs', trailingSlash: true }
