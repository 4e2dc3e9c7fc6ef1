import { cleanUp } from './process';

afterAll(cleanUp);
